import { Fault } from "@/lib/platform/fault";
import { findProgram, isProgram } from "./find-program";
import { findOrInstall } from "./install";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const usualPlaces = [
  "/usr/bin/chromium",
  "/snap/bin/chromium",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** The browser for the tests. */
export async function findOrInstallChromium(): Promise<string> {
  const chosen = process.env.COUNTERSIGN_CHROMIUM;
  if (chosen) {
    if (isProgram(chosen)) return chosen;
    throw new Fault(
      "invalid_input",
      `COUNTERSIGN_CHROMIUM must name a program, and ${chosen} is none.`,
    );
  }
  return findOrInstall({
    name: "Chromium",
    find: () => Promise.resolve(findProgram(...names) ?? usualPlaces.find(isProgram)),
    apt: "chromium | chromium-browser",
    brew: ["--cask", "google-chrome"],
  });
}

/** Keeps a test's browser off the network and the graphics card. */
export const chromiumArguments = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
