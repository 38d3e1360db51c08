name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write
      # Signatures name this workflow, so there is no key to keep.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - name: Check the tag against package.json
        run: |
          version=$(jq -r .version package.json)
          test "$GITHUB_REF_NAME" = "v$version"
          echo "VERSION=$version" >> "$GITHUB_ENV"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >> "$GITHUB_ENV"
      - uses: docker/setup-buildx-action@v3
      - uses: azure/setup-helm@v4
      - uses: sigstore/cosign-installer@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}

      - id: image
        uses: docker/build-push-action@v6
        with:
          context: .
          file: deploy/Dockerfile
          platforms: linux/amd64,linux/arm64
          tags: ${{ env.IMAGE }}:${{ env.VERSION }}
          sbom: true
          provenance: mode=max
          push: true
      - name: Sign the image, with its SBOM
        env:
          DIGEST: ${{ steps.image.outputs.digest }}
        run: cosign sign --yes --recursive "$IMAGE@$DIGEST"

      - name: Publish and sign the charts
        run: |
          sh scripts/package-charts "$IMAGE" "$RUNNER_TEMP/charts" \
            "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/docs/runbook.md"
          for archive in "$RUNNER_TEMP"/charts/*.tgz; do
            name=$(basename "$archive" "-$VERSION.tgz")
            digest=$(helm push "$archive" "oci://$IMAGE/charts" 2>&1 | tee /dev/stderr | sed -n 's/^Digest: //p')
            cosign sign --yes "$IMAGE/charts/$name@$digest"
          done
