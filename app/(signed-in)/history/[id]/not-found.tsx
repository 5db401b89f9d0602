export { default } from "../../(review)/proposals/[id]/not-found";
