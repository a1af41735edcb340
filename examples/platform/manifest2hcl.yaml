defaults:
  resource: typed,kubectl
conversions:
  namespaces: {inputs: [namespaces.yaml], output: namespaces.tf}
  queues: {inputs: [operator.yaml], namespace: queues, output: queues.tf}
  orders: {inputs: [orders.yaml], namespace: orders, output: orders.tf}
