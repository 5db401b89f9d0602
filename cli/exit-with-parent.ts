// Preloaded into the demo's processes. The channel closes even when the demo is killed outright.
process.on("disconnect", () => process.exit());
process.channel?.unref();
if (!process.connected) process.exit();
