apiVersion: v1
kind: ResourceQuota
metadata:
  name: web
  creationTimestamp: null
spec:
  hard: {cpu: 0.5, memory: 2048Mi}
  scopes: []
status: {}
