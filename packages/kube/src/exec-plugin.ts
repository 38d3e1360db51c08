/** Runs a kubeconfig's credential plugin. The library's runner sets no KUBERNETES_EXEC_INFO and hides prompts. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";
import { getErrorMessage } from "@classgate/async";
import { ConfigError } from "@classgate/config";
import * as z from "zod";

const configSchema = z.object({
  apiVersion: z.enum(["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"]),
  command: z.string(),
  args: z.array(z.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.string().nullish() })).nullish(),
  installHint: z.string().nullish(),
  provideClusterInfo: z.boolean().nullish(),
  interactiveMode: z.enum(["Never", "IfAvailable", "Always"]).nullish(),
});

const optionalText = z.string().nullish();
const outputSchema = z.object({
  status: z
    .object({
      token: optionalText,
      clientCertificateData: optionalText,
      clientKeyData: optionalText,
      expirationTimestamp: z.iso.datetime({ offset: true }).nullish(),
    })
    .refine((status) => Boolean(status.clientCertificateData) === Boolean(status.clientKeyData))
    .refine((status) => status.token || status.clientKeyData),
});

export interface PluginCredential {
  readonly token: string | undefined;
  readonly keyPair: { readonly cert: string; readonly key: string } | undefined;
  /** Milliseconds since the epoch. Infinite if the plugin set no expiry. */
  readonly expiresAt: number;
}

/**
 * Runs the plugin that `exec`, a kubeconfig user's field, describes. It inherits standard error, and standard input if
 * that is a terminal. `cluster` is passed to a plugin that sets `provideClusterInfo`.
 */
export async function runExecPlugin(exec: unknown, cluster: object): Promise<PluginCredential> {
  const { data: config, error } = configSchema.safeParse(exec);
  if (!config) throw new ConfigError(`the kubeconfig user's exec field is invalid: ${z.prettifyError(error)}`);
  const { apiVersion, command, interactiveMode } = config;
  const interactive = interactiveMode !== "Never" && isatty(0);
  if (interactiveMode === "Always" && !interactive) {
    throw new Error(`credential plugin ${command} has interactiveMode Always, but standard input is not a terminal`);
  }
  const spec = { interactive, ...(config.provideClusterInfo && { cluster }) };
  const child = spawn(command, config.args ?? [], {
    env: {
      ...process.env,
      ...Object.fromEntries((config.env ?? []).map(({ name, value }) => [name, value ?? ""])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: "ExecCredential", spec }),
    },
    stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"],
  });
  const [output, [exitCode, signal]] = await Promise.all([text(child.stdout), once(child, "close")]).catch((cause) => {
    const hint = config.installHint ? `\n${config.installHint.trim()}` : "";
    throw new Error(`cannot run credential plugin ${command}: ${getErrorMessage(cause)}${hint}`);
  });
  if (exitCode !== 0) throw new Error(`credential plugin ${command} failed with ${signal ?? `exit code ${exitCode}`}`);
  return parseCredential(command, output);
}

function parseCredential(command: string, output: string): PluginCredential {
  try {
    const { status } = outputSchema.parse(JSON.parse(output));
    const { clientCertificateData: cert, clientKeyData: key, expirationTimestamp } = status;
    return {
      token: status.token || undefined,
      keyPair: cert && key ? { cert, key } : undefined,
      expiresAt: expirationTimestamp ? Date.parse(expirationTimestamp) : Number.POSITIVE_INFINITY,
    };
  } catch {
    // The parser's message quotes the output, which may hold a token.
    throw new Error(
      `credential plugin ${command} printed no valid ExecCredential with a token or a certificate and key`,
    );
  }
}
