import { listen } from "./http";
import { startJobs } from "./jobs";
import { startPages, type Address } from "./pages";

/** The whole service in one process. The runtime must be open. */
export async function startServer(address: Address): Promise<{ stop(): Promise<void> }> {
  const pages = await startPages(address);
  const http = await listen(address, pages.handle);
  const jobs = await startJobs().catch(async (error: unknown) => {
    await http.drain();
    throw error;
  });
  return {
    async stop() {
      await Promise.all([http.drain(), jobs.stop()]);
      await pages.stop();
    },
  };
}
