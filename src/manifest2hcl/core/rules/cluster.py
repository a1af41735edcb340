"""Findings of the commands that ask a cluster: `lint --context` and `adopt`."""

from manifest2hcl.core.rules.registry import ERROR, FATAL, OFF, WARNING, rule

UNUSABLE_CLUSTER = rule(
    "unusable-cluster",
    FATAL,
    "The context leads to no cluster, to the wrong one, or to one that does not let you do this.",
    "Check the name with kubectl config get-contexts, and that kubectl version works with it.",
)
CLUSTER_REFUSAL = rule(
    "cluster-refusal",
    (OFF, ERROR, ERROR),
    "The cluster that --context names refuses the object, or its pods, in a dry run.",
    "Change the object, or what the cluster allows.",
)
CLUSTER_REWRITE = rule(
    "cluster-rewrite",
    (OFF, WARNING, ERROR),
    "The cluster that --context names stores another value than it is sent, so the apply fails or the plan drifts.",
    "Write the value as the cluster stores it, or list the field in computed_fields.",
)
NOT_ADOPTED = rule(
    "not-adopted",
    (WARNING, OFF, OFF),
    "adopt leaves this object or Helm release as it is.",
    "Deal with the reason, and run adopt again.",
)
