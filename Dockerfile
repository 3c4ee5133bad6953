FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=""
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=${VERSION}" -o /out/planner ./cmd/planner

# The image has no Postgres: set PLANNER_DATABASE_URL. It listens on every address, so it needs PLANNER_TOKENS too.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/planner /planner
USER 65532:65532
ENV PLANNER_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["/planner"]
CMD ["serve"]
