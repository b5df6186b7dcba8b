# The Secrets come from `elicit credentials`: see docs/cluster.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: elicit
resources: [nats.yaml, coordinator.yaml, worker.yaml]
configMapGenerator:
  - name: nats
    files: [nats.conf]
images:
  - {name: elicit, newName: elicit, newTag: latest} # Name your own copy of the image here.
