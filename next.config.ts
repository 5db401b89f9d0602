import type { NextConfig } from "next";

export default {
  poweredByHeader: false,
  devIndicators: false,
  images: { unoptimized: true },
  // `npm run typecheck` does this, so a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // An edit can be as large as a proposal.
  experimental: { serverActions: { bodySizeLimit: "5mb" } },
  rewrites: () => Promise.resolve([{ source: "/favicon.ico", destination: "/icon.svg" }]),
  serverExternalPackages: ["rate-limiter-flexible"],
} satisfies NextConfig;
