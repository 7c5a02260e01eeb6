# Add the service and the volume to the Compose file that runs ultrafeeder, after building the image.
services:
  tally-feeder:
    image: tally-feeder
    pull_policy: never
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    mem_limit: 128m
    volumes:
      - tally-feeder:/state # It holds the key, which is this station's name.
    environment:
      - BEASTHOST=ultrafeeder
      - TALLY_RELAY=HOST:PORT=KEY
      # A place that is sent is public: relays pass it on. Multilateration needs it, and nothing else does.
      # - LAT=${FEEDER_LAT}
      # - LONG=${FEEDER_LONG}
      # - ALT=${FEEDER_ALT_M}m

volumes:
  tally-feeder:
