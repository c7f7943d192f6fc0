@echo off
rem Runs Millrace from this checkout, and builds it first if the sources have changed.
rem
rem Each build is a folder in .launcher that holds a list of its sources and is never written again,
rem so no later build disturbs a running server.
setlocal EnableExtensions DisableDelayedExpansion
set "checkout=%~dp0"
set "state=%checkout%.launcher"

mkdir "%state%" 2>nul
(type nul >>"%state%\writable") 2>nul
if not exist "%state%\writable" (
  echo millrace: cannot build in "%state%": it is not writable>&2
  exit /b 1
)

rem The open file is the lock, and Windows releases it however this process ends.
set "build="
:lock
set "locked="
8>&2 2>nul (9>"%state%\lock" (
  set "locked=yes"
  call :find_or_build 2>&8
))
if not defined locked (
  ping -n 2 127.0.0.1 >nul
  goto lock
)
if not defined build exit /b 1

set "MILLRACE_JAR=%build%\millrace.jar"
"%checkout%dist\bin\millrace.cmd" %*

:find_or_build
rem With /l, robocopy only lists: each file's name, size and time.
set "list=/l /ts /bytes /fp /nc /ndl /njh /njs"
>"%state%\sources" (
  robocopy "%checkout%." "%state%\none" pom.xml /s /lev:2 %list%
  robocopy "%checkout%.mvn" "%state%\none" /s %list%
  robocopy "%checkout%broker\src\main" "%state%\none" /s %list%
)
for /d %%b in ("%state%\build-*") do fc /b "%state%\sources" "%%b\sources" >nul 2>&1 && set "build=%%b"
if defined build exit /b 0

where /q mvn || (
  echo millrace: Maven was not found; install it, with mvn on the PATH, to build Millrace>&2
  exit /b 1
)
rmdir /s /q "%state%\work" 2>nul
pushd "%checkout%"
call mvn --batch-mode --quiet --projects broker -Dquick "-Dlauncher.directory=%state%\work" package ^
  >"%state%\log" 2>&1 <nul
set "status=%errorlevel%"
popd
if not "%status%"=="0" (
  type "%state%\log" >&2
  echo millrace: the build failed>&2
  exit /b 1
)

rem A folder with open files cannot be renamed, which spares the builds that servers still use.
for /d %%b in ("%state%\build-*") do move "%%b" "%state%\work\" >nul 2>&1
set "fresh=%state%\build-%random%%random%"
copy "%state%\sources" "%state%\work\app\sources" >nul
move "%state%\work\app" "%fresh%" >nul && set "build=%fresh%"
rmdir /s /q "%state%\work"
exit /b 0
