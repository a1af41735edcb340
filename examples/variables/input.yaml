apiVersion: v1
kind: Secret
metadata:
  name: search
  namespace: ${namespace}
stringData:
  password: ${password}
  start.sh: |
    exec search --data "${HOME}/data" --peers search.${namespace}.svc
