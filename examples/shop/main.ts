import { startShop } from "./server";

const shop = await startShop(Number(process.env.PORT ?? 0));
console.log(shop.url);
