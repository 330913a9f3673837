import { serve } from "./server.ts";

const port = Number(process.env.PORT ?? 8000);
try {
  console.log(`The playground is at ${(await serve(port, "/")).url}`);
} catch (error) {
  console.error(`Cannot serve on port ${port}; set PORT to choose another. ${String(error)}`);
  process.exitCode = 1;
}
