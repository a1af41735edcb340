"""Objects that a server refuses, each with the rule and path that lint gives, and valid ones that look much alike."""

# ruff: noqa: E501

from tests.support import crd, deployment, doc, pod_spec

_SELECTOR = "selector: {matchLabels: {app: a}}"
_RBAC = "rbac.authorization.k8s.io/v1"
_VIEW = "roleRef: {kind: ClusterRole, name: view}"
_MOUNT = "volumeMounts: [{name: data, mountPath: /data}]"
_CLAIM = "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
_BACKEND = "backend: {service: {name: web, port: {number: 80}}}"
_TARGET = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}"
C = "spec.containers[0]"


def _pod(container="", more=""):
    return doc("Pod", f"spec: {pod_spec(container, more)}")


def _workload(kind, spec="", container="", more="", labels="app: a", name="a"):
    template = f"template: {{metadata: {{labels: {{{labels}}}}}, spec: {pod_spec(container, more)}}}"
    return doc(kind, f"spec: {{{template}, {spec}}}", name, api_version="batch/v1" if kind == "Job" else "apps/v1")


def _cron(schedule):
    job = f"{{spec: {{template: {{spec: {pod_spec(more='restartPolicy: Never')}}}}}}}"
    return doc("CronJob", f'spec: {{schedule: "{schedule}", jobTemplate: {job}}}')


def _service(spec, name="a"):
    return doc("Service", f"spec: {{{spec}}}", name)


def _ingress(path, host="a.example"):
    spec = f"spec: {{rules: [{{host: '{host}', http: {{paths: [{{{path}}}]}}}}]}}"
    return doc("Ingress", spec, api_version="networking.k8s.io/v1")


def _binding(kind, subject, role=_VIEW):
    return doc(kind, f"{role}\nsubjects: [{{{subject}}}]", api_version=_RBAC)


MISSING, INVALID, CONFLICT = "missing-field", "invalid-value", "conflicting-fields"
# fmt: off
REFUSED = [
    (MISSING, "spec.selector", _workload("Deployment")),
    (MISSING, "spec.containers", doc("Pod", "spec: {containers: []}")),
    (MISSING, f"{C}.image", doc("Pod", "spec: {containers: [{name: a}]}")),
    (MISSING, "spec.ports[0].port", _service("ports: [{name: web}]")),
    (MISSING, "spec.rules[0].http.paths[0].pathType", _ingress(f"path: /, {_BACKEND}")),
    (INVALID, "spec.type", _service("type: Loadbalancer, ports: [{port: 80}]")),
    (INVALID, "spec.ports[0].port", _service("ports: [{port: 0}]")),
    (INVALID, "spec.ports[0].targetPort", _service("ports: [{port: 80, targetPort: '8080'}]")),
    (INVALID, "spec.replicas", deployment(spec="replicas: -1")),
    (INVALID, f"{C}.ports[0].name", _pod("ports: [{containerPort: 80, name: a-name-that-is-too-long}]")),
    (INVALID, "spec.volumes[0].secret.defaultMode", _pod(more="volumes: [{name: a, secret: {secretName: a, defaultMode: 644}}]")),
    (CONFLICT, "spec.selector.matchLabels.app", _workload("Deployment", _SELECTOR, labels="app: b")),
    (CONFLICT, "spec.selector.matchExpressions[0]", _workload("DaemonSet", "selector: {matchExpressions: [{key: b, operator: Exists}]}")),
    (CONFLICT, f"{C}.volumeMounts[0].name", _pod(_MOUNT)),
    (CONFLICT, "spec.template.spec.containers[0].volumeMounts[0].name", _workload("StatefulSet", _SELECTOR, _MOUNT)),
    (CONFLICT, f"{C}.env[0].valueFrom", _pod("env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]")),
    (CONFLICT, f"{C}.livenessProbe.tcpSocket", _pod("livenessProbe: {httpGet: {port: 80}, tcpSocket: {port: 80}}")),
    (MISSING, f"{C}.livenessProbe", _pod("livenessProbe: {periodSeconds: 5}")),
    (CONFLICT, "spec.volumes[0].hostPath", _pod(more="volumes: [{name: a, emptyDir: {}, hostPath: {path: /a}}]")),
    (CONFLICT, f"{C}.resources.requests.memory", _pod("resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}")),
    (INVALID, f"{C}.resources.limits.ram", _pod("resources: {limits: {ram: 1Gi}}")),
    (CONFLICT, f"{C}.ports[1].name", _pod("ports: [{containerPort: 80, name: web}, {containerPort: 81, name: web}]")),
    (INVALID, f"{C}.startupProbe.successThreshold", _pod("startupProbe: {tcpSocket: {port: 80}, successThreshold: 2}")),
    (INVALID, f"{C}.env[0].valueFrom.fieldRef.fieldPath", _pod("env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.name}}}]")),
    (CONFLICT, f"{C}.securityContext.allowPrivilegeEscalation", _pod("securityContext: {privileged: true, allowPrivilegeEscalation: false}")),
    (CONFLICT, "spec.initContainers[0].name", _pod(more="initContainers: [{name: main, image: a}]")),
    (CONFLICT, "spec.initContainers[0].readinessProbe", _pod(more="initContainers: [{name: a, image: a, readinessProbe: {tcpSocket: {port: 80}}}]")),
    (CONFLICT, "spec.tolerations[0].value", _pod(more="tolerations: [{key: a, operator: Exists, value: b}]")),
    (CONFLICT, "spec.tolerations[0].operator", _pod(more="tolerations: [{effect: NoSchedule}]")),
    (MISSING, "spec.dnsConfig.nameservers", _pod(more="dnsPolicy: None")),
    (MISSING, "spec.template.spec.restartPolicy", _workload("Job")),
    (CONFLICT, "spec.template.spec.restartPolicy", _workload("Job", more="restartPolicy: Always")),
    (CONFLICT, "spec.template.spec.restartPolicy", _workload("Deployment", _SELECTOR, more="restartPolicy: Never")),
    (CONFLICT, "spec.strategy.rollingUpdate", deployment(spec="strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}")),
    (CONFLICT, "spec.strategy.rollingUpdate.maxUnavailable", deployment(spec="strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}")),
    (CONFLICT, "spec.updateStrategy.rollingUpdate", _workload("DaemonSet", f"{_SELECTOR}, updateStrategy: {{rollingUpdate: {{maxSurge: 1}}}}")),
    (INVALID, "spec.schedule", _cron("* * * *")),
    (INVALID, "spec.schedule", _cron("0 24 * * *")),
    (MISSING, "spec.ports", _service("selector: {app: a}")),
    (MISSING, "spec.ports[1].name", _service("ports: [{port: 80, name: a}, {port: 81}]")),
    (CONFLICT, "spec.ports[0].nodePort", _service("ports: [{port: 80, nodePort: 30000}]")),
    (CONFLICT, "spec.clusterIP", _service("type: LoadBalancer, clusterIP: None, ports: [{port: 80}]")),
    (INVALID, "spec.rules[0].http.paths[0].path", _ingress(f"path: a, pathType: Prefix, {_BACKEND}")),
    (INVALID, "spec.rules[0].host", _ingress(f"path: /, pathType: Prefix, {_BACKEND}", "192.0.2.1")),
    (CONFLICT, "spec.maxUnavailable", doc("PodDisruptionBudget", "spec: {minAvailable: 1, maxUnavailable: 1}", api_version="policy/v1")),
    (CONFLICT, "spec.minReplicas", doc("HorizontalPodAutoscaler", f"spec: {{{_TARGET}, minReplicas: 3, maxReplicas: 2}}")),
    (MISSING, "rules[0].apiGroups", doc("ClusterRole", "rules: [{resources: [pods], verbs: [get]}]")),
    (MISSING, "subjects[0].namespace", _binding("ClusterRoleBinding", "kind: ServiceAccount, name: a")),
    (CONFLICT, "roleRef.kind", _binding("ClusterRoleBinding", "kind: User, name: a", "roleRef: {kind: Role, name: a}")),
    (INVALID, 'data["a/b"]', doc("ConfigMap", "data: {a/b: c}")),
    (MISSING, "type", doc("Secret", "type: kubernetes.io/tls\ndata: {tls.crt: YQ==}")),
    (CONFLICT, "metadata.name", crd().replace("name: widgets.shop", "name: widget.shop")),
    ("invalid-name", "the name", _service("ports: [{port: 80}]", "3scale")),
    ("invalid-name", "the name", _workload("StatefulSet", _SELECTOR, name="a.b")),
    ("invalid-name", "the name", _workload("Job", more="restartPolicy: Never", name="a" * 64)),
]
ACCEPTED = [
    _cron("*-5 * * * *"),
    _workload("StatefulSet", f"{_SELECTOR}, volumeClaimTemplates: [{_CLAIM}]", more="volumes: [{name: data, emptyDir: {}, configMap: {name: a}}]"),
    _workload("StatefulSet", f"{_SELECTOR}, volumeClaimTemplates: [{_CLAIM}]", _MOUNT),
    _workload("Deployment", "selector: {matchExpressions: [{key: b, operator: NotIn, values: [c]}]}"),
    _workload("DaemonSet", f"{_SELECTOR}, updateStrategy: {{type: OnDelete, rollingUpdate: {{maxSurge: 1}}}}"),
    _workload("Job", f"manualSelector: true, {_SELECTOR}", more="restartPolicy: Never", name="a" * 64),
    _pod("resources: {requests: {memory: 1G, cpu: 1000m}, limits: {memory: 1Gi, cpu: 1, shop.example/gpu: 1}}"),
    _pod("env: [{name: A, value: '', valueFrom: {fieldRef: {fieldPath: \"metadata.labels['a']\"}}}]"),
    _pod("imagePullPolicy: '', ports: [{containerPort: 80, hostPort: 0}]", "volumes: [{name: a}]"),
    _pod(more="initContainers: [{name: a, image: a, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 80}}}]"),
    _pod("livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Accept}]}}", "tolerations: [{operator: Exists}]"),
    _cron("*/5 0-6,22 ? JAN-mar sun"),
    _cron("@every 90m"),
    _service("clusterIP: None"),
    _service("type: ExternalName, externalName: a.example"),
    _ingress(f"pathType: ImplementationSpecific, {_BACKEND}", "*.a.example"),
    _binding("RoleBinding", "kind: ServiceAccount, name: a"),
    _binding("ClusterRoleBinding", "kind: User, name: 'Some One@shop.example'"),
    doc("ClusterRole", "rules: [{nonResourceURLs: [/metrics], verbs: [get]}]"),
    doc("NetworkPolicy", "spec: {ingress: [{}]}"),
    doc("PriorityClass", api_version="scheduling.k8s.io/v1"),
    doc("Secret", "type: kubernetes.io/tls\ndata: {tls.crt: ''}\nstringData: {tls.key: ''}"),
    crd().replace("versions: [", "versions: [{name: v2, served: false, schema: {openAPIV3Schema: {type: object}}}, "),
]
# fmt: on
