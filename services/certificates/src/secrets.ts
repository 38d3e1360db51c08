import type { KubeClient, KubeObject, k8s } from "@classgate/kube";
import type { SecretData } from "./pem.ts";

/** Requests a new certificate or CA. It is removed once that is done. */
const RENEW_ANNOTATION = "classgate.dev/renew";

export interface StoredSecret {
  readonly files: SecretData;
  readonly renew: boolean;
  /** Rejects with a conflict if the Secret changed after it was read. */
  write(files: SecretData, options: { renewed: boolean }): Promise<StoredSecret>;
}

type Secret = KubeObject<k8s.V1Secret>;

export async function readSecret(
  client: KubeClient,
  namespace: string,
  name: string,
  signal?: AbortSignal,
): Promise<StoredSecret> {
  const path = `/api/v1/namespaces/${namespace}/secrets/${name}`;
  const toStoredSecret = (secret: Secret): StoredSecret => {
    const { [RENEW_ANNOTATION]: renew, ...others } = secret.metadata.annotations ?? {};
    return {
      files: transcodeData(secret.data ?? {}, "base64", "utf8"),
      renew: renew !== undefined,
      async write(files, { renewed }) {
        const metadata = renewed ? { ...secret.metadata, annotations: others } : secret.metadata;
        const body = { ...secret, metadata, data: transcodeData(files, "utf8", "base64") };
        return toStoredSecret(await client.call<Secret>("PUT", path, { body }));
      },
    };
  };
  return toStoredSecret(await client.call<Secret>("GET", path, { signal }));
}

function transcodeData(files: SecretData, from: BufferEncoding, to: BufferEncoding): SecretData {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text, from).toString(to)]));
}
