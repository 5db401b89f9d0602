import { startShop } from "./server";

const shop = await startShop(Number(process.env.PORT ?? 0), process.env.SHOP_TOKENS_FROM);
console.log(shop.url);
