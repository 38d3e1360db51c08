import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { join } from "node:path";
import { promisify } from "node:util";
import { createCa, issueCertificate } from "@classgate/pki";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { getDenoPath, getPackageRoot, runtimes } from "../harness/mod.ts";

const contents = `
import { KubeClient } from "./client.ts";
const client = new KubeClient({ server: process.env.SERVER, credentials: async () => ({ ca: process.env.CA }) });
const get = (path, timeoutMs) => client.call("GET", path, { timeoutMs });
const print = (error) => console.log(error.message);
for (const path of ["/silent", "/stalls"]) await get("/").then(() => get(path, 300)).catch(print);`;

// The runtimes differ in what a destroyed request reports.
test.each(runtimes)(
  "on %s, a call that times out on a reused connection fails once and is not sent again",
  async (runtime) => {
    const ca = await createCa({ commonName: "test" });
    const serving = await issueCertificate(ca, { commonName: "api", usages: ["server"], ipAddresses: ["127.0.0.1"] });
    const paths = [];
    const server = createServer(serving, ({ url }, response) => {
      paths.push(url);
      if (url === "/") response.end("{}");
      if (url === "/stalls") response.write("{");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());

    const stdin = { contents, resolveDir: join(getPackageRoot(), "packages/kube/src") };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      platform: "node",
      format: "esm",
      write: false,
      logLevel: "error",
    });
    const env = {
      SERVER: `https://127.0.0.1:${server.address().port}`,
      CA: ca.cert,
      NO_COLOR: "1",
      DENO_NO_UPDATE_CHECK: "1",
    };
    const denoFlags = ["run", "--no-config", "--allow-env", "--allow-sys", "--allow-read", "--allow-net=127.0.0.1"];
    const script = `const require = process.getBuiltinModule("node:module").createRequire("/");\n${outputFiles[0].text}`;
    const running =
      runtime === "deno"
        ? promisify(execFile)(getDenoPath(), [...denoFlags, "-"], { env, timeout: 30_000 })
        : promisify(execFile)(process.execPath, ["--input-type=module"], { env, timeout: 30_000 });
    running.child.stdin.end(script);
    expect((await running).stdout).toBe("the API server sent no data for 0.3 s\n".repeat(2));
    expect(paths).toEqual(["/", "/silent", "/", "/stalls"]);
  },
);
