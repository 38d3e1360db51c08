# From the repository's root:
#   docker buildx build --platform linux/amd64,linux/arm64 -f deploy/Dockerfile -t REGISTRY/classgate:0.1.0 --push .

# The bundle is plain JavaScript, so it is built once, natively, for every platform.
FROM --platform=$BUILDPLATFORM node:26-slim AS bundle
WORKDIR /source
COPY . .
RUN npm run build

FROM denoland/deno:distroless-2.9.11
COPY --from=bundle /source/dist /app
COPY LICENSE /app/
ENV DENO_NO_UPDATE_CHECK=1
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
# Each service's permissions are in its Deployment: see charts/classgate/charts/library/templates/_deno.tpl.
ENTRYPOINT ["deno"]
CMD ["run", "--no-config", "--no-npm", "--ignore-env", "/app/classgate.js", "--help"]
