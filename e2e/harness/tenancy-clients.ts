import { ApiClient, expectSuccess, type Json, type Sandbox } from "./mod.ts";

export const PRIORITY_CLASSES = "/apis/scheduling.k8s.io/v1/priorityclasses";

/** Returns an API server client for a user who may create namespaces. */
export function createMemberClient(sandbox: Sandbox, user: string, ...groups: string[]): ApiClient {
  return sandbox.api.as(user, ["projectcapsule.dev", ...groups]);
}

export function createCatalogClient(sandbox: Sandbox, credential: object = {}): ApiClient {
  return new ApiClient({ server: sandbox.getReplica("catalog").url, ca: sandbox.ca, ...credential });
}

export async function createCatalogClientAs(sandbox: Sandbox, user: string, ...groups: string[]): Promise<ApiClient> {
  return createCatalogClient(sandbox, await sandbox.issueClientCertificate(user, groups));
}

export async function listNames(catalog: ApiClient, path = PRIORITY_CLASSES): Promise<string[]> {
  return (await expectSuccess(catalog.request("GET", path))).items.map(({ metadata }: Json) => metadata.name);
}

/** Returns a token for the ServiceAccount `name`, which is created if it does not exist. */
export async function createServiceAccountToken(sandbox: Sandbox, namespace: string, name: string): Promise<string> {
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace } };
  if (!(await sandbox.api.get(account)).ok) await expectSuccess(sandbox.api.create(account));
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  return (await expectSuccess(sandbox.api.request("POST", path, { spec: {} }))).status.token;
}

export function toBearerCredential(token: string): object {
  return { headers: { authorization: `Bearer ${token}` } };
}

export async function isAuthorized(
  client: ApiClient,
  namespace: string,
  verb = "create",
  resource = "pods",
): Promise<boolean> {
  const spec = { resourceAttributes: { namespace, verb, resource } };
  const review = client.request("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", { spec });
  return (await expectSuccess(review)).status.allowed;
}
