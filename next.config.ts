import type { NextConfig } from "next";

export default {
  poweredByHeader: false,
  devIndicators: false,
  images: { unoptimized: true },
  // `npm run typecheck` does this, so a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["rate-limiter-flexible"],
} satisfies NextConfig;
