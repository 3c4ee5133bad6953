SwaggerUIBundle({ url: "/openapi.json", dom_id: "#calls", deepLinking: true, defaultModelsExpandDepth: 0 });
