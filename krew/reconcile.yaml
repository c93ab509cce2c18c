# Written by `npm run release`. The sha256 is that of the archive built then: run it again before you install.
# The archive is not published, so the uri is a local path. Give it to Krew with --archive.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: reconcile
spec:
  version: v0.1.0
  shortDescription: Test whether a controller converges
  description: |
    A kubectl plugin that tells whether a Kubernetes controller converges to the
    latest spec, whatever the path.
  caveats: Needs Node.js 20.20 or later on PATH.
  platforms:
    - selector:
        matchExpressions:
          - key: os
            operator: In
            values:
              - linux
              - darwin
      uri: release/kubectl-reconcile-0.1.0.tgz
      sha256: c04264a689a8406e6d15fe3aaefcacc052daaa32e0c05bc33853eb68790bc86b
      files:
        - from: package/bin
          to: .
        - from: package/dist
          to: .
        - from: package/package.json
          to: .
        - from: package/LICENSE
          to: .
      bin: bin/kubectl-reconcile
