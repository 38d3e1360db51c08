/** Finds the cluster that kubectl would use. The library merges files by different rules, so it receives a single context. */
import { existsSync, readFileSync } from "node:fs";
import type { OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { getErrorMessage } from "@classgate/async";
import { ConfigError, type Environment } from "@classgate/config";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { CORE_SCHEMA, load, YAMLException } from "js-yaml";
import * as z from "zod";
import { runExecPlugin } from "./exec-plugin.ts";
import { createProxyAgent, getEnvironmentProxy } from "./proxy.ts";

/** Certificates and headers, and an agent only if the connection goes through a proxy. */
export interface Credentials extends RequestOptions {
  /** Milliseconds since the epoch. Set if fetching them again may prompt the user, so they are cached until then. */
  readonly expiresAt?: number;
}

/** An API server's URL and credentials. */
export interface ClusterConnection {
  readonly server: string;
  /** The namespace of the kubeconfig's context. */
  readonly namespace?: string | undefined;
  /** Fetches them on each call. The client caches the result. */
  credentials(): Promise<Credentials>;
}

export interface KubeconfigOptions {
  /** One file, which must exist. By default those in KUBECONFIG, else ~/.kube/config, else the pod's ServiceAccount. */
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
  readonly env?: Environment;
}

const EXEC_EXTENSION = "client.authentication.k8s.io/exec";

const text = z.string().nullish();

/** The fields that Classgate reads itself. Paths are relative to the file that contains them. */
function createFileSchema(directory: string) {
  const path = text.transform((value) => value && resolve(directory, value));
  const command = z.string().transform((value) => (basename(value) === value ? value : resolve(directory, value)));
  const cluster = z.looseObject({
    server: text,
    "certificate-authority": path,
    "proxy-url": text,
    extensions: z.array(z.object({ name: text, extension: z.unknown().optional() })).nullish(),
  });
  const context = z.object({ cluster: text, user: text, namespace: text });
  const user = z.looseObject({
    "client-certificate": path,
    "client-key": path,
    tokenFile: path,
    "as-groups": z.array(z.string()).nullish(),
    exec: z.looseObject({ command }).nullish(),
  });
  return z.object({
    "current-context": text,
    clusters: z.array(z.object({ name: text, cluster: cluster.nullish() })).nullish(),
    contexts: z.array(z.object({ name: text, context: context.nullish() })).nullish(),
    users: z.array(z.object({ name: text, user: user.nullish() })).nullish(),
  });
}

type KubeconfigFile = z.output<ReturnType<typeof createFileSchema>>;
type Cluster = NonNullable<NonNullable<KubeconfigFile["clusters"]>[number]["cluster"]>;
type User = NonNullable<NonNullable<KubeconfigFile["users"]>[number]["user"]>;

export function loadKubeconfigConnection({
  kubeconfig,
  context,
  env = process.env,
}: KubeconfigOptions): ClusterConnection {
  const paths = kubeconfig ? [kubeconfig] : getDefaultPaths(env).filter((path) => existsSync(path));
  const files = paths.map(readKubeconfig);
  // When several files define a value, the first one wins.
  const name = context || files.map((file) => file["current-context"]).find(Boolean);
  if (!name) return loadInClusterConnection(env);
  const selectedContext = files.flatMap((file) => file.contexts ?? []).find((entry) => entry.name === name)?.context;
  const cluster = files
    .flatMap((file) => file.clusters ?? [])
    .find((entry) => entry.name === selectedContext?.cluster)?.cluster;
  const user = files.flatMap((file) => file.users ?? []).find((entry) => entry.name === selectedContext?.user)?.user;
  if (!selectedContext || !cluster?.server?.startsWith("https://") || !URL.canParse(cluster.server)) {
    throw new ConfigError(`the kubeconfig has no context ${JSON.stringify(name)} with an https server`);
  }

  const config = new KubeConfig();
  config.loadFromString(
    JSON.stringify({
      "current-context": name,
      contexts: [{ name, context: { cluster: name, user: name, namespace: selectedContext.namespace } }],
      // The library's proxy agent and plugin runner are not used.
      clusters: [{ name, cluster: { ...cluster, "proxy-url": undefined } }],
      users: [{ name, user: { ...user, exec: undefined } }],
    }),
  );
  const connection = createConnection(config);
  const proxy = cluster["proxy-url"] || getEnvironmentProxy(cluster.server, env);
  const proxyOptions = proxy ? { agent: createProxyAgent(proxy) } : {};
  return {
    ...connection,
    credentials: async () => ({
      ...(await addUserCredentials(await connection.credentials(), user ?? {}, cluster)),
      ...proxyOptions,
    }),
  };
}

/** It never uses a proxy: a variable that a cluster injects into every pod is meant for traffic that leaves the cluster. */
export function loadInClusterConnection(env: Environment): ClusterConnection {
  if (!env.KUBERNETES_SERVICE_HOST) throw new ConfigError("no Kubernetes cluster is configured: set KUBECONFIG");
  const config = new KubeConfig();
  config.loadFromCluster();
  return createConnection(config);
}

function createConnection(config: KubeConfig): ClusterConnection {
  return {
    server: String(config.getCurrentCluster()?.server),
    namespace: config.getContextObject(config.getCurrentContext())?.namespace,
    async credentials() {
      const applied: RequestOptions = {};
      await config.applyToHTTPSOptions(applied);
      // The library's agent keeps no connection alive.
      const { agent: _, ...options } = applied;
      return options;
    },
  };
}

/** Adds what `tokenFile`, `as-groups` and `exec` contribute to the library's `options`. */
async function addUserCredentials(
  options: RequestOptions,
  user: Partial<User>,
  cluster: Cluster,
): Promise<Credentials> {
  const headers: OutgoingHttpHeaders = {
    ...(options.headers as OutgoingHttpHeaders),
    ...(user.tokenFile && { Authorization: `Bearer ${readFileSync(user.tokenFile, "utf8").trim()}` }),
    ...(user["as-groups"] && { "Impersonate-Group": user["as-groups"] }),
  };
  // Like kubectl, this runs no plugin for a user who has other credentials.
  if (!user.exec || headers.Authorization || options.auth || options.cert) return { ...options, headers };
  const { token, keyPair, expiresAt } = await runExecPlugin(user.exec, {
    server: cluster.server,
    "tls-server-name": cluster["tls-server-name"],
    "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"],
    "certificate-authority-data": (options.ca as Buffer | undefined)?.toString("base64"),
    "proxy-url": cluster["proxy-url"],
    config: cluster.extensions?.find(({ name }) => name === EXEC_EXTENSION)?.extension,
  });
  return {
    ...options,
    ...keyPair,
    expiresAt,
    headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
  };
}

/** Like kubectl, this reads the home directory only from `env`. A pod is not permitted to query the system for it. */
function getDefaultPaths(env: Environment): string[] {
  if (env.KUBECONFIG) return env.KUBECONFIG.split(delimiter);
  const home = env.HOME || env.USERPROFILE;
  return home ? [join(home, ".kube", "config")] : [];
}

function readKubeconfig(path: string): KubeconfigFile {
  try {
    const document = load(readFileSync(path, "utf8"), { schema: CORE_SCHEMA, json: true });
    return createFileSchema(dirname(path)).parse(document ?? {});
  } catch (err) {
    throw new ConfigError(`cannot read the kubeconfig ${path}: ${describeParseError(err)}`);
  }
}

function describeParseError(err: unknown): string {
  // Its message quotes the lines around the error, which may hold a token.
  if (err instanceof YAMLException) return err.mark ? `${err.reason} on line ${err.mark.line + 1}` : err.reason;
  return err instanceof z.ZodError ? z.prettifyError(err) : getErrorMessage(err);
}
