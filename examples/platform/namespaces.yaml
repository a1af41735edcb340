{apiVersion: v1, kind: Namespace, metadata: {name: queues}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: orders}}
