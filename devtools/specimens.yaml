# What specimens.py builds its objects from.

# The smallest valid value of each struct that may not be empty.
structs:
  AWSElasticBlockStoreVolumeSource: {volumeID: vol-1}
  AggregationRule: {clusterRoleSelectors: [{matchLabels: {gathers: nothing}}]}
  Affinity: {nodeAffinity: &node-affinity {preferredDuringSchedulingIgnoredDuringExecution: [&preferred {
    weight: 1, preference: &node-term {matchExpressions: [&requirement {key: zone, operator: In, values: [north]}]}}]}}
  AppArmorProfile: {type: RuntimeDefault}
  AzureDiskVolumeSource: {diskName: disk, diskURI: "https://store.example/disk.vhd"}
  AzureFilePersistentVolumeSource: &azure-file {secretName: login, shareName: share}
  AzureFileVolumeSource: *azure-file
  CSIPersistentVolumeSource: {driver: disks.example, volumeHandle: one}
  CSIVolumeSource: {driver: disks.example, fsType: xfs, readOnly: false}
  Capabilities: {drop: [ALL]}
  CephFSPersistentVolumeSource: &ceph {monitors: ["ceph.example:6789"]}
  CephFSVolumeSource: *ceph
  CinderPersistentVolumeSource: {volumeID: one}
  CinderVolumeSource: {volumeID: one}
  ClientIPConfig: {timeoutSeconds: 60}
  ClusterTrustBundleProjection: {name: roots, path: roots.pem}
  ConfigMapEnvSource: {name: settings}
  ConfigMapKeySelector: {name: settings, key: colour}
  ConfigMapProjection: {name: settings}
  ConfigMapVolumeSource: {name: settings}
  Container: {name: setup, image: "registry.example/setup:1"}
  ContainerPort: {containerPort: 8080}
  ContainerResizePolicy: {resourceName: cpu, restartPolicy: NotRequired}
  ContainerResourceMetricSource: {name: cpu, container: main, target: &target {type: AverageValue, averageValue: "2"}}
  ContainerRestartRule: {action: Restart, exitCodes: {operator: In, values: [3]}}
  CrossVersionObjectReference: &workload {apiVersion: apps/v1, kind: Deployment, name: elsewhere}
  DownwardAPIProjection: {items: [&downward-file {path: name, fieldRef: &own-name {fieldPath: metadata.name}}]}
  DownwardAPIVolumeFile: *downward-file
  EndpointAddress: &address {ip: 192.0.2.1}
  EndpointConditions: {ready: true, serving: true, terminating: false}
  EndpointPort: {port: 80}
  EndpointSubset: {addresses: [*address]}
  EnvFromSource: {configMapRef: {name: settings}}
  EnvVar: {name: COLOUR}
  EnvVarSource: {fieldRef: *own-name}
  EphemeralVolumeSource: {volumeClaimTemplate: {spec: &claim {
    accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
  ExecAction: &exec {command: [check]}
  ExternalMetricSource: &metric {metric: {name: queue}, target: *target}
  FCVolumeSource: {targetWWNs: ["500a0982991b8dc5"], lun: 1}
  FileKeySelector: {volumeName: scratch, path: settings.env, key: COLOUR}
  FlexPersistentVolumeSource: {driver: example/disk}
  FlexVolumeSource: {driver: example/disk}
  FlockerVolumeSource: {datasetName: one}
  GCEPersistentDiskVolumeSource: {pdName: one}
  GRPCAction: {port: 9000}
  GitRepoVolumeSource: {repository: "https://git.example/site"}
  GlusterfsPersistentVolumeSource: &gluster {endpoints: gluster, path: share}
  GlusterfsVolumeSource: *gluster
  HPAScalingPolicy: &policy {type: Pods, value: 1, periodSeconds: 30}
  HPAScalingRules: {policies: [*policy]}
  HTTPGetAction: {port: 8080}
  HTTPHeader: {name: Accept, value: text/plain}
  HTTPIngressRuleValue: {paths: [{path: /, pathType: Prefix, backend: &backend {service: {name: web, port: {number: 80}}}}]}
  HorizontalPodAutoscalerBehavior: {scaleDown: {stabilizationWindowSeconds: 60}}
  HostAlias: {ip: 192.0.2.1, hostnames: [db.example]}
  HostPathVolumeSource: {path: /data}
  IPBlock: {cidr: 192.0.2.0/24}
  ISCSIPersistentVolumeSource: &iscsi {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 1}
  ISCSIVolumeSource: *iscsi
  ImageVolumeSource: {reference: "registry.example/data:1"}
  IngressClassParametersReference: {kind: Settings, name: main}
  IngressRule: {host: shop.example}
  IngressTLS: {secretName: certificate}
  KeyToPath: {key: colour, path: colour.txt}
  LabelSelector: &selector {matchLabels: &labels {app: specimen}}
  LabelSelectorRequirement: {key: app, operator: In, values: [specimen]}
  Lifecycle: {preStop: &handler {exec: *exec}}
  LifecycleHandler: *handler
  LocalObjectReference: {name: login}
  LocalVolumeSource: {path: /data}
  MatchCondition: {name: always, expression: "true"}
  MetricSpec: {type: Pods, pods: *metric}
  NFSVolumeSource: {server: nfs.example, path: /share}
  NetworkPolicyPeer: {podSelector: *selector}
  NetworkPolicyPort: {port: 80}
  NodeAffinity: *node-affinity
  NodeSelector: &node-selector {nodeSelectorTerms: [*node-term]}
  NodeSelectorRequirement: *requirement
  NodeSelectorTerm: *node-term
  ObjectFieldSelector: *own-name
  ObjectMetricSource: {describedObject: *workload, metric: {name: queue}, target: *target}
  ObjectReference: {name: other}
  PersistentVolumeClaim: {metadata: {name: data}, spec: *claim}
  PersistentVolumeClaimVolumeSource: {claimName: data}
  PhotonPersistentDiskVolumeSource: {pdID: one}
  PodAffinity: &pod-affinity {preferredDuringSchedulingIgnoredDuringExecution: [&weighted {
    weight: 1, podAffinityTerm: &pod-term {topologyKey: zone, labelSelector: *selector}}]}
  PodAffinityTerm: *pod-term
  PodAntiAffinity: *pod-affinity
  PodCertificateProjection: {signerName: signer.example/pods, keyType: ED25519, credentialBundlePath: bundle.pem}
  PodDNSConfig: {searches: [shop.example]}
  PodDNSConfigOption: {name: ndots, value: "2"}
  PodFailurePolicy: {rules: [&failure-rule {
    action: Ignore, onExitCodes: &exit-codes {containerName: main, operator: In, values: [3]}}]}
  PodFailurePolicyOnExitCodesRequirement: *exit-codes
  PodFailurePolicyOnPodConditionsPattern: {type: DisruptionTarget, status: "True"}
  PodFailurePolicyRule: *failure-rule
  PodOS: {name: linux}
  PodReadinessGate: {conditionType: shop.example/ready}
  PodResourceClaim: {name: device, resourceClaimName: device, source: {resourceClaimName: device}}
  PodSchedulingGate: {name: shop.example/wait}
  PodsMetricSource: *metric
  PortworxVolumeSource: {volumeID: one}
  PreferredSchedulingTerm: *preferred
  Probe: *handler
  ProjectedVolumeSource: {sources: [&projection {secret: {name: login}}]}
  QuobyteVolumeSource: {registry: "quobyte.example:7861", volume: one}
  RBDPersistentVolumeSource: &rbd {monitors: ["ceph.example:6789"], image: one}
  RBDVolumeSource: *rbd
  ResourceFieldSelector: {containerName: main, resource: limits.cpu}
  ResourceMetricSource: {name: cpu, target: *target}
  RuleWithOperations: {apiGroups: [nothing.example], apiVersions: [v1], operations: [CREATE], resources: [nothings]}
  ScopeSelector: {matchExpressions: [&scope {scopeName: PriorityClass, operator: In, values: [high]}]}
  ScopedResourceSelectorRequirement: *scope
  SeccompProfile: {type: RuntimeDefault}
  SecretEnvSource: {name: login}
  SecretKeySelector: {name: login, key: user}
  SecretProjection: {name: login}
  SecretReference: {name: login, namespace: default}
  SecretVolumeSource: {secretName: login}
  ServiceAccountTokenProjection: {path: token}
  ServiceReference: {name: hooks, namespace: default}
  SessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  SleepAction: {seconds: 2}
  SuccessPolicy: {rules: [{succeededCount: 1}]}
  Sysctl: {name: net.core.somaxconn, value: "1024"}
  TCPSocketAction: {port: 8080}
  Toleration: {key: dedicated, operator: Equal}
  TopologySelectorTerm: {matchLabelExpressions: [{key: zone, values: [north]}]}
  TopologySpreadConstraint: {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector}
  TypedLocalObjectReference: {apiGroup: shop.example, kind: Bucket, name: site}
  TypedObjectReference: {apiGroup: shop.example, kind: Bucket, name: site}
  VolumeDevice: {name: disk, devicePath: /dev/disk}
  VolumeMount: {name: scratch, mountPath: /scratch}
  VolumeNodeAffinity: &volume-affinity {required: *node-selector}
  VolumeProjection: *projection
  VsphereVirtualDiskVolumeSource: {volumePath: "[store] one"}
  WeightedPodAffinityTerm: *weighted

# A value for the field, where its type does not give a valid or telling one, and what must stand beside it. Null
# takes a field out.
fields:
  APIServiceSpec.caBundle: {insecureSkipTLSVerify: null}
  APIServiceSpec.insecureSkipTLSVerify: {caBundle: null}
  AzureDiskVolumeSource.kind: {kind: Dedicated}
  CSIDriverSpec.attachRequired: {attachRequired: false}
  CSIVolumeSource.readOnly: {readOnly: true}
  ConfigMap.binaryData: {binaryData: {other: c2FtcGxl}}
  ConfigMapProjection.optional: {optional: false}
  Container.imagePullPolicy: {imagePullPolicy: Never}
  Container.restartPolicy: {restartPolicy: Always}
  Container.restartPolicyRules: {restartPolicy: Never}
  ContainerPort.hostIP: {hostIP: 192.0.2.1}
  ContainerPort.hostPort: {hostPort: 8080}
  ContainerPort.protocol: {protocol: UDP}
  CronJobSpec.timeZone: {timeZone: Etc/UTC}
  DaemonSetUpdateStrategy.type: {type: OnDelete, rollingUpdate: null}
  DaemonSetUpdateStrategy.rollingUpdate: {type: RollingUpdate}
  DeploymentSpec.paused: {paused: false}
  DeploymentSpec.progressDeadlineSeconds: {progressDeadlineSeconds: 90}
  DeploymentStrategy.rollingUpdate: {type: RollingUpdate}
  DeploymentStrategy.type: {type: Recreate, rollingUpdate: null}
  EmptyDirVolumeSource.medium: {medium: Memory}
  EndpointPort.protocol: {protocol: TCP}
  HPAScalingRules.selectPolicy: {selectPolicy: Min}
  HTTPGetAction.path: {path: /health}
  IPBlock.except: {except: [192.0.2.0/28]}
  IngressClassParametersReference.namespace: {scope: Namespace}
  IngressClassParametersReference.scope: {scope: Namespace, namespace: default}
  JobSpec.backoffLimitPerIndex: &indexed {
    completionMode: Indexed, completions: 2, backoffLimit: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 1}
  JobSpec.completionMode: *indexed
  JobSpec.managedBy: {managedBy: shop.example/jobs}
  JobSpec.manualSelector: &manual {manualSelector: true, selector: *selector}
  JobSpec.maxFailedIndexes: *indexed
  JobSpec.parallelism: {completions: 2}
  JobSpec.podReplacementPolicy: {podReplacementPolicy: Failed}
  JobSpec.selector: *manual
  JobSpec.successPolicy: {completionMode: Indexed, completions: 2}
  JobSpec.ttlSecondsAfterFinished: {ttlSecondsAfterFinished: 86400}
  LimitRangeItem.maxLimitRequestRatio: {maxLimitRequestRatio: {cpu: "2"}}
  MetricSpec.containerResource: {type: ContainerResource}
  MetricSpec.external: {type: External}
  MetricSpec.object: {type: Object}
  MetricSpec.pods: {type: Pods}
  MetricSpec.resource: {type: Resource}
  MetricTarget.averageUtilization: {type: Utilization, averageValue: null, value: null}
  MetricTarget.averageValue: {type: AverageValue, averageUtilization: null, value: null}
  MetricTarget.value: {type: Value, averageUtilization: null, averageValue: null}
  MutatingWebhook.failurePolicy: {failurePolicy: Ignore}
  MutatingWebhook.reinvocationPolicy: {reinvocationPolicy: IfNeeded}
  NetworkPolicyPeer.ipBlock: {podSelector: null, namespaceSelector: null}
  NetworkPolicyPeer.namespaceSelector: {ipBlock: null}
  NetworkPolicyPeer.podSelector: {ipBlock: null}
  NetworkPolicyPort.endPort: {port: 80, endPort: 90}
  NodeSelectorTerm.matchFields: {matchFields: [{key: metadata.name, operator: In, values: [node]}]}
  ObjectFieldSelector.apiVersion: {apiVersion: v1}
  ObjectMeta.labels: {labels: {app: specimen, tier: sample}}
  PersistentVolumeClaimSpec.volumeMode: {volumeMode: Block}
  PersistentVolumeSpec.local: {nodeAffinity: *volume-affinity}
  PersistentVolumeSpec.mountOptions: {hostPath: null, nfs: {server: nfs.example, path: /share}}
  PersistentVolumeSpec.persistentVolumeReclaimPolicy: {persistentVolumeReclaimPolicy: Delete}
  PersistentVolumeSpec.volumeMode: {volumeMode: Block}
  PodDNSConfig.nameservers: {nameservers: [192.0.2.1]}
  PodSpec.automountServiceAccountToken: {automountServiceAccountToken: false}
  PodSpec.dnsPolicy: {dnsPolicy: Default}
  PodSpec.enableServiceLinks: {enableServiceLinks: false}
  PodSpec.hostUsers: {hostUsers: false}
  PolicyRule.nonResourceURLs: {nonResourceURLs: [/metrics], apiGroups: null, resources: null, resourceNames: null}
  PolicyRule.resourceNames: {apiGroups: [""], resources: [pods], nonResourceURLs: null}
  PriorityClass.globalDefault: {globalDefault: false}
  PriorityClass.preemptionPolicy: {preemptionPolicy: Never}
  Probe.successThreshold: {successThreshold: 1}
  ResourceFieldSelector.divisor: {divisor: 1m}
  ResourceQuotaSpec.scopes: {scopes: [NotTerminating]}
  RollingUpdateDaemonSet.maxSurge: {maxUnavailable: 0}
  RollingUpdateDaemonSet.maxUnavailable: {maxUnavailable: 2, maxSurge: null}
  RuleWithOperations.scope: {scope: Namespaced}
  SeccompProfile.localhostProfile: {type: Localhost}
  SecurityContext.allowPrivilegeEscalation: {allowPrivilegeEscalation: false, privileged: null}
  SecurityContext.privileged: {allowPrivilegeEscalation: null}
  ServiceAccount.automountServiceAccountToken: {automountServiceAccountToken: false}
  ServiceAccountTokenProjection.expirationSeconds: {expirationSeconds: 900}
  ServicePort.nodePort: {nodePort: 30080}
  ServiceReference.path: {path: /check}
  ServiceSpec.allocateLoadBalancerNodePorts: {type: LoadBalancer, allocateLoadBalancerNodePorts: false}
  ServiceSpec.clusterIP: &headless {type: ClusterIP, clusterIP: None, clusterIPs: [None], ipFamilyPolicy: null}
  ServiceSpec.clusterIPs: *headless
  ServiceSpec.externalIPs: {externalIPs: [192.0.2.1]}
  ServiceSpec.externalName: {type: ExternalName}
  ServiceSpec.externalTrafficPolicy: {type: LoadBalancer}
  ServiceSpec.healthCheckNodePort: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30081}
  ServiceSpec.ipFamilies: {ipFamilies: [IPv4], ipFamilyPolicy: null}
  ServiceSpec.ipFamilyPolicy: {ipFamilyPolicy: PreferDualStack, ipFamilies: null, clusterIPs: null}
  ServiceSpec.loadBalancerClass: {type: LoadBalancer}
  ServiceSpec.loadBalancerIP: {type: LoadBalancer, loadBalancerIP: 192.0.2.1}
  ServiceSpec.loadBalancerSourceRanges: {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24]}
  ServiceSpec.sessionAffinity: {sessionAffinity: ClientIP}
  ServiceSpec.sessionAffinityConfig: {sessionAffinity: ClientIP}
  ServiceSpec.trafficDistribution: {trafficDistribution: PreferClose}
  StatefulSetPersistentVolumeClaimRetentionPolicy.whenDeleted: {whenDeleted: Delete}
  StatefulSetPersistentVolumeClaimRetentionPolicy.whenScaled: {whenScaled: Delete}
  StatefulSetUpdateStrategy.rollingUpdate: {type: RollingUpdate}
  StatefulSetUpdateStrategy.type: {type: OnDelete, rollingUpdate: null}
  Subject.apiGroup: {kind: Group, apiGroup: rbac.authorization.k8s.io, namespace: null}
  Toleration.effect: {effect: NoExecute}
  Toleration.tolerationSeconds: {effect: NoExecute}
  ValidatingWebhook.failurePolicy: {failurePolicy: Ignore}
  VolumeMount.mountPropagation: {mountPropagation: HostToContainer}
  VolumeMount.recursiveReadOnly: {readOnly: true, recursiveReadOnly: Enabled}
  VolumeResourceRequirements.limits: {limits: {storage: 2Gi}}
  WebhookClientConfig.url: {url: "https://hooks.example/check"}

# A small valid object of each kind, without its header.
kinds:
  Pod:
    spec: &pod
      containers: [{name: main, image: "registry.example/app:1"}]
      volumes: [{name: other, emptyDir: {}}, {name: scratch, emptyDir: {}}, {name: disk, persistentVolumeClaim: {claimName: data}}]
  Deployment: &workload-spec {spec: {selector: *selector, template: &template {metadata: {labels: *labels}, spec: *pod}}}
  DaemonSet: *workload-spec
  ReplicaSet: *workload-spec
  StatefulSet: {spec: {serviceName: web, selector: *selector, template: *template}}
  ReplicationController: {spec: {replicas: 0, selector: *labels, template: *template}}
  Job: &job {spec: {template: {metadata: {labels: *labels}, spec: {<<: *pod, restartPolicy: Never}}}}
  CronJob: {spec: {schedule: "0 0 1 1 *", jobTemplate: *job}}
  APIService:
    metadata: {name: v1.specimen.example}
    spec: {group: specimen.example, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {name: api, namespace: default}}
  CSIDriver: {spec: {}}
  ClusterRole: &role {rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
  ClusterRoleBinding: &binding
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects: [{kind: ServiceAccount, name: reader, namespace: default}]
  ConfigMap: {}
  CustomResourceDefinition:
    metadata: {name: specimens.shop.example}
    spec:
      group: shop.example
      scope: Cluster
      names: {kind: Specimen, plural: specimens}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  EndpointSlice: {addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 80, appProtocol: http}]}
  Endpoints: {}
  HorizontalPodAutoscaler: {spec: {scaleTargetRef: *workload, maxReplicas: 5}}
  Ingress: {spec: {defaultBackend: *backend}}
  IngressClass: {spec: {controller: shop.example/ingress}}
  LimitRange: {spec: {limits: [{type: Container}]}}
  MutatingWebhookConfiguration: &webhooks
    webhooks:
      - {name: check.shop.example, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "https://hooks.example"}}
  Namespace: {}
  NetworkPolicy: {spec: {podSelector: {}}}
  PersistentVolume: {spec: {capacity: {storage: 5Gi}, accessModes: [ReadOnlyMany], hostPath: {path: /data}}}
  PersistentVolumeClaim: {spec: *claim}
  PodDisruptionBudget: {spec: {selector: *selector, minAvailable: 1}}
  PriorityClass: {value: 10}
  ResourceQuota: {spec: {hard: {pods: "500"}}}
  Role: *role
  RoleBinding: *binding
  RuntimeClass: {handler: sandbox}
  Secret: {}
  Service: {spec: {type: NodePort, ports: [{port: 80}]}}
  ServiceAccount: {}
  StorageClass: {provisioner: disks.example}
  ValidatingWebhookConfiguration: *webhooks
