export { runService } from "./host.ts";
export {
  type CertificateSource,
  createFileCertificateSource,
  httpsSettings,
  serveHttps,
  serveMutualTls,
} from "./https.ts";
export { registerLeaderGauge } from "./leader-gauge.ts";
export { getPeerAddress } from "./listen.ts";
export { registerSampledGauge } from "./metrics.ts";
export { SeriesLimiter } from "./series-limiter.ts";
export type { Logger, Service, ServiceDefinition } from "./service.ts";
