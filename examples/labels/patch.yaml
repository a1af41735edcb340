apiVersion: v1
kind: Namespace
metadata:
  name: kube-system
  labels: {mesh.example/inject: disabled}
