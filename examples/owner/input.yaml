apiVersion: v1
kind: ConfigMap
metadata: {name: workspace}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: runner}
