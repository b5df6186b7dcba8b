apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector: {app: coordinator}
  ports:
    - {name: http, port: 8080}
---
# One leads, and the other stands by.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: coordinator
spec:
  replicas: 2
  selector:
    matchLabels: {app: coordinator}
  template:
    metadata:
      labels: {app: coordinator}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: coordinator
          image: elicit
          # Put an Ingress with TLS in front of the page, and give its address as --url.
          args: [serve, --http, "0.0.0.0:8080", --metrics, "0.0.0.0:9464", --plain-http, --page-secret, /credentials/page.secret, --log-format, json]
          env:
            - {name: ELICIT_NATS, value: "tls://nats-0.nats:4222,tls://nats-1.nats:4222,tls://nats-2.nats:4222"}
            - {name: ELICIT_CREDENTIALS, value: /credentials/coordinator.json}
          livenessProbe:
            httpGet: {path: /healthz, port: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: 8080}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: credentials, mountPath: /credentials, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: credentials
          secret: {secretName: elicit-coordinator}
        - name: tmp
          emptyDir: {}
