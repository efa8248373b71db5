apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: mygame
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          containerPort: 7477
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9090"
        spec:
          terminationGracePeriodSeconds: 630 # a little more than --drain
          containers:
            - name: server
              image: example.com/mygame:1
              args: ["--agones", "--players", "2", "--drain", "10m", "--workers", "1"]
              resources:
                requests: {cpu: 500m, memory: 128Mi}
                limits: {memory: 256Mi}
---
# Keeps two servers ready, beside those that are being played on.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: mygame
spec:
  fleetName: mygame
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 100
