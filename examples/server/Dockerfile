# From the module's folder: docker build -f examples/server/Dockerfile -t mygame .
# For a game of your own, add --build-arg PACKAGE=. and COPY any assets that it does not embed.
FROM golang:1.26 AS build
ARG PACKAGE=./examples/server
WORKDIR /source
COPY . .
RUN CGO_ENABLED=0 go build -tags takt_release -ldflags '-s -w' -o /server $PACKAGE

FROM scratch
COPY --from=build /server /server
USER 65532
EXPOSE 7477/udp 9090
ENTRYPOINT ["/server", "--headless", "--host", ":7477", "--dedicated", "--metrics", ":9090"]
