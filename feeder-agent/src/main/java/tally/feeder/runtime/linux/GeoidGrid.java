package tally.feeder.runtime.linux;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import tally.feeder.wire.Geoid;

/** A geoid in PROJ's GTX format: four doubles and two counts, then rows of floats from south to north. */
public final class GeoidGrid {
    /** Debian's proj-data installs the EGM96 grid here. */
    public static final Path EGM96 = Path.of("/usr/share/proj/egm96_15.gtx");

    public static final Geoid INSTALLED = (lat, lon) -> metresAt(EGM96, lat, lon);

    private static final int HEAD_BYTES = 40;

    private GeoidGrid() {}

    /** Interpolates between the four nearest points of a grid that covers the world. */
    public static double metresAt(Path grid, double lat, double lon) throws IOException {
        if (!Files.isReadable(grid)) {
            throw new IOException("converting from sea level needs " + grid);
        }
        try (RandomAccessFile file = new RandomAccessFile(grid.toFile(), "r")) {
            if (file.length() < HEAD_BYTES) {
                throw new IOException(grid + " is damaged");
            }
            double row = lat - file.readDouble();
            double column = (lon - file.readDouble() + 360) % 360;
            row /= file.readDouble();
            column /= file.readDouble();
            int rows = file.readInt();
            int columns = file.readInt();
            if (rows < 2 || columns < 2 || file.length() != HEAD_BYTES + (long) Float.BYTES * rows * columns) {
                throw new IOException(grid + " is damaged");
            }
            int south = Math.min((int) row, rows - 2);
            int west = (int) column;
            double metres = 0;
            for (int north = 0; north <= 1; north++) {
                for (int east = 0; east <= 1; east++) {
                    file.seek(HEAD_BYTES + Float.BYTES * ((long) (south + north) * columns + (west + east) % columns));
                    metres += file.readFloat()
                            * (1 - Math.abs(row - south - north))
                            * (1 - Math.abs(column - west - east));
                }
            }
            return metres;
        }
    }
}
