# A Compose project of its own for adsb.im, whose updates overwrite its own Compose files. docs/container.md has the steps.
name: tally-feeder

services:
  tally-feeder:
    image: tally-feeder
    pull_policy: never
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    mem_limit: 128m
    networks: [adsb_im_bridge]
    volumes:
      - tally-feeder:/state # It holds the key, which is this station's name.
    environment:
      - BEASTHOST=ultrafeeder
      - TALLY_RELAY=HOST:PORT=KEY
      # A place that is sent is public: relays pass it on. Multilateration needs it, and nothing else does.
      # - LAT=50.05
      # - LONG=8.10
      # - ALT=34m

networks:
  adsb_im_bridge:
    external: true

volumes:
  # It is made by hand, so that nothing that removes this project removes the key.
  tally-feeder:
    external: true
    name: ${TALLY_VOLUME:-tally-feeder}
