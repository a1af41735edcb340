apiVersion: platform.example/v1
kind: Queue
metadata: {name: orders}
spec: {partitions: 3}
