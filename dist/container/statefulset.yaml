# Untested: no Kubernetes cluster has run this file. Push the image, name it below, and make the secret first:
#   kubectl create secret generic millrace --from-literal=MILLRACE_ADMIN_USER=admin \
#     --from-literal=MILLRACE_ADMIN_PASSWORD=... --from-literal=MILLRACE_CLUSTER_SECRET=$(openssl rand -hex 32)
apiVersion: v1
kind: Service
metadata: { name: millrace-nodes }
spec:
  clusterIP: None
  # No node is ready before it has met the others.
  publishNotReadyAddresses: true
  selector: { app: millrace }
  ports: [{ name: cluster, port: 25672 }]
---
apiVersion: v1
kind: Service
metadata: { name: millrace }
spec:
  selector: { app: millrace }
  ports:
    - { name: amqp, port: 5672 }
    - { name: kafka, port: 9092 }
    - { name: aws, port: 4566 }
    - { name: stomp, port: 61613 }
    - { name: http, port: 15672 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: millrace }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app: millrace } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: millrace }
spec:
  serviceName: millrace-nodes
  replicas: 3
  podManagementPolicy: Parallel
  # A pod's number is its node id, and those start at 1.
  ordinals: { start: 1 }
  selector: { matchLabels: { app: millrace } }
  template:
    metadata: { labels: { app: millrace } }
    spec:
      # A service's variables, such as MILLRACE_PORT, would look like settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext: { runAsNonRoot: true, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch }
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: millrace } } }
      containers:
        - name: millrace
          image: millrace
          envFrom: [{ secretRef: { name: millrace } }]
          env:
            - name: MILLRACE_NODE_ID
              valueFrom: { fieldRef: { fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']" } }
            - name: MILLRACE_CLUSTER_MEMBERS
              value: 1@millrace-1.millrace-nodes,2@millrace-2.millrace-nodes,3@millrace-3.millrace-nodes
            - name: NAMESPACE
              valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
            - name: MILLRACE_KAFKA_LISTENERS
              value: SASL_PLAINTEXT://0.0.0.0:9092
            - name: MILLRACE_KAFKA_ADVERTISED_LISTENERS
              value: SASL_PLAINTEXT://millrace-$(MILLRACE_NODE_ID).millrace-nodes.$(NAMESPACE).svc:9092
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 2Gi }
          livenessProbe: { httpGet: { path: /health/live, port: 15672 }, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /health/ready, port: 15672 }, periodSeconds: 2 }
          volumeMounts: [{ name: data, mountPath: /var/lib/millrace }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 50Gi } }
