@echo off
rem Runs Millrace from the folder that the release archive was unpacked to, or the jar that MILLRACE_JAR names.
setlocal EnableExtensions DisableDelayedExpansion
if not defined MILLRACE_JAR set "MILLRACE_JAR=%~dp0..\lib\millrace.jar"

set "java="
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
if not defined JAVA_HOME for %%j in (java.exe) do set "java=%%~$PATH:j"
if not exist "%java%" (
  echo millrace: Java was not found; install a JDK, 17 or later, and check JAVA_HOME>&2
  exit /b 1
)
set "major=0"
for /f tokens^=2^ delims^=.-+^" %%v in ('call "%java%" -fullversion 2^>^&1') do set "major=%%v"
if %major% lss 17 (
  echo millrace: "%java%" is too old or does not run; Millrace needs Java 17 or later>&2
  exit /b 1
)

rem The JVM refuses to start with two collectors.
set "collector=-XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:GCTimeRatio=4"
setlocal EnableDelayedExpansion
set "options=!JAVA_TOOL_OPTIONS! !JDK_JAVA_OPTIONS! !MILLRACE_JAVA_OPTS!"
for %%c in (Serial Parallel Z Shenandoah Epsilon) do if not "!options:+Use%%cGC=!"=="!options!" set "collector="
endlocal & set "collector=%collector%"

"%java%" %collector% -XX:MaxRAMPercentage=35 -XX:InlineSmallCode=1000 -XX:FreqInlineSize=120 -XX:+ExitOnOutOfMemoryError %MILLRACE_JAVA_OPTS% -jar "%MILLRACE_JAR%" %*
exit /b %errorlevel%
