"""Made-up manifests in any number, for the benchmark and the tests."""

_APPLICATION = """\
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: press-{n}
  namespace: orchard-{group}
  labels:
    app: press-{n}
    team: cider
spec:
  replicas: 2
  selector:
    matchLabels:
      app: press-{n}
  template:
    metadata:
      labels:
        app: press-{n}
    spec:
      serviceAccountName: press-{n}
      containers:
        - name: main
          image: images.example/press:1.{n}
          args: ["--port=8080", "--batch={n}"]
          env:
            - name: BATCH
              value: "{n}"
            - name: MODE
              value: steady
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              cpu: 0.5
              memory: 1Gi
          readinessProbe:
            httpGet:
              path: /ready
              port: http
---
apiVersion: v1
kind: Service
metadata:
  name: press-{n}
  namespace: orchard-{group}
spec:
  selector:
    app: press-{n}
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: press-{n}
  namespace: orchard-{group}
"""


def objects(count: int) -> list[str]:
    """Deployments, Services and ServiceAccounts in turn, each a YAML document."""
    texts = (_APPLICATION.format(n=n, group=n % 20) for n in range(count // 3 + 1))
    return [f"---\n{document}" for text in texts for document in text.split("---\n")[1:]][:count]
