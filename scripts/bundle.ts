/** Bundles the command line and every service into dist/, which runs on Node and on Deno with no node_modules. */
import { existsSync, readdirSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { builtinModules } from "node:module";
import { type BuildOptions, build, type Plugin } from "esbuild";

/** Classgate uses the Kubernetes client only for credentials. Its own HTTP client and API classes would double each bundle. */
const credentialsOnly: Plugin = {
  name: "credentials-only",
  setup(bundler) {
    bundler.onResolve({ filter: /^(undici|\.\/gen\/index\.js)$/ }, ({ path, importer }) =>
      importer.includes("@kubernetes") ? { path, namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "", loader: "empty" }));
  },
};

const commonOptions: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node26",
  // A process keeps its source in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  // Deno requires the node: prefix, which some libraries omit.
  alias: Object.fromEntries(builtinModules.filter((name) => !/[/:]/.test(name)).map((name) => [name, `node:${name}`])),
  plugins: [credentialsOnly],
  logLevel: "warning",
};

const services = readdirSync("services").map((name) => ({ in: `services/${name}/src/main.ts`, out: name }));

await rm("dist", { recursive: true, force: true });
await build({
  ...commonOptions,
  entryPoints: services.filter((entry) => existsSync(entry.in)),
  outdir: "dist/services",
  format: "cjs",
  outExtension: { ".js": ".cjs" },
});
await build({
  ...commonOptions,
  entryPoints: {
    classgate: "packages/cli/src/main.ts",
    serve: "packages/cli/src/serve.ts",
    subscribe: "packages/audit-reader/src/subscriber-entry.ts",
  },
  outdir: "dist",
  format: "esm",
  // Each command loads only its own code.
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  // CommonJS libraries call `require` for built-in modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
});
await copyFile("packages/audit-reader/src/api.d.ts", "dist/subscribe.d.ts");
