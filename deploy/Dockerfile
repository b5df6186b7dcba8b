# From the repository's root: docker build -f deploy/Dockerfile -t elicit .
FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /elicit ./cmd/elicit
RUN CGO_ENABLED=0 sh deploy/notices.sh > /NOTICES.txt

# Not an empty image, since --oracle-cmd needs a shell. Build your oracle's image on this one.
FROM alpine:3.22
RUN adduser -D -u 10001 elicit && install -d -o elicit -m 700 /data
COPY --from=build /elicit /usr/local/bin/elicit
COPY --from=build /NOTICES.txt /usr/share/doc/elicit/
USER 10001
ENV ELICIT_DATA=/data
ENTRYPOINT ["elicit"]
CMD ["--help"]
