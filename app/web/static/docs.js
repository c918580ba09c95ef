// Tokens are kept for as long as the tab. Swagger UI's own persistAuthorization would keep them for good.
const keepTokens = (_, system) => () =>
  sessionStorage.setItem("authorized", JSON.stringify(system.authSelectors.authorized().toJS()));

const ui = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#swagger-ui",
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null, // The default sends this server's address to swagger.io.
  plugins: [() => ({ statePlugins: { auth: { wrapActions: { persistAuthorizationIfNeeded: keepTokens } } } })],
  onComplete: () => ui.authActions.restoreAuthorization({ authorized: JSON.parse(sessionStorage.authorized ?? "{}") }),
});
