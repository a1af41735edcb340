apiVersion: v1
kind: Service
metadata: {name: web, creationTimestamp: null}
spec:
  ports: [{port: 80}]
  publishNotReadyAddresses: false
status: {loadBalancer: {}}
