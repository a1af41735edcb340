apiVersion: v1
kind: Secret
metadata: {name: search-admin}
stringData: {user: admin}
