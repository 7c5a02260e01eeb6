package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.SECOND;
import static tally.feeder.runtime.settings.Numbers.METRES_PER_FOOT;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageFields;
import tally.feeder.runtime.log.Format;

/**
 * Writes the flights as KML, for Google Earth. Each is one placemark, with a line for each part of its track that has
 * no hole.
 */
public final class FlightMap implements FlightOutput {
    private static final String NAMESPACE = "http://www.opengis.net/kml/2.2";

    private final XMLStreamWriter xml;

    public FlightMap(OutputStream out) throws IOException {
        try {
            xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("kml");
            xml.writeDefaultNamespace(NAMESPACE);
            xml.writeStartElement("Document");
            element("name", "Flights");
            xml.writeStartElement("Style");
            xml.writeAttribute("id", "track");
            xml.writeStartElement("LineStyle");
            element("color", "ff0080ff");
            element("width", "3");
            xml.writeEndElement();
            xml.writeEndElement();
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    @Override
    public boolean drawsTracks() {
        return true;
    }

    @Override
    public void accept(Flight flight) throws IOException {
        List<Waypoint> points = flight.path.points();
        String from = Format.time(points.get(0).millis());
        String to = Format.time(points.get(points.size() - 1).millis() + SECOND - 1);
        try {
            xml.writeCharacters("\n");
            xml.writeStartElement("Placemark");
            element("name", (flight.callsign + " " + AircraftAddress.text(flight.address)).strip());
            element("description", describe(flight, from, to));
            xml.writeStartElement("TimeSpan");
            element("begin", from);
            element("end", to);
            xml.writeEndElement();
            element("styleUrl", "#track");
            xml.writeStartElement("MultiGeometry");
            int start = 0;
            for (int i = 1; i <= points.size(); i++) {
                if (i == points.size()
                        || !points.get(i).joined()
                        || isAloft(points.get(i)) != isAloft(points.get(start))) {
                    line(points.subList(start, i));
                    start = i;
                }
            }
            xml.writeEndElement();
            xml.writeEndElement();
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    @Override
    public void finish() throws IOException {
        try {
            xml.writeCharacters("\n");
            xml.writeEndDocument();
            xml.flush();
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    /**
     * Viewers read a description as HTML, so the feeders' names are escaped for that too. Characters that XML cannot
     * hold are replaced.
     */
    private static String describe(Flight flight, String from, String to) {
        Long late = flight.lateSeconds();
        return from + " to " + to + ", heard by "
                + String.join(", ", flight.feeders())
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")
                        .replaceAll("[\\p{Cn}\\p{Cs}]", "?")
                + ". Heights are the aircraft's GNSS height where it sent one, and otherwise its pressure altitude."
                + (late == null || late == 0
                        ? ""
                        : " Its arrival at the sink was " + Format.seconds(Math.abs(late)) + " from its stated time.");
    }

    private static boolean isAloft(Waypoint point) {
        return !point.onTheGround() && point.heightFeet() != MessageFields.NO_ALTITUDE;
    }

    /** A line needs two points, so a single position is a point. */
    private void line(List<Waypoint> points) throws XMLStreamException {
        xml.writeStartElement(points.size() == 1 ? "Point" : "LineString");
        element("altitudeMode", isAloft(points.get(0)) ? "absolute" : "clampToGround");
        element(
                "coordinates",
                points.stream()
                        .map(point -> degrees(point.at().lon()) + ","
                                + degrees(point.at().lat()) + ","
                                + (isAloft(point) ? Math.round(point.heightFeet() * METRES_PER_FOOT) : 0))
                        .collect(Collectors.joining(" ")));
        xml.writeEndElement();
    }

    private static String degrees(double degrees) {
        return BigDecimal.valueOf(Math.round(degrees * 1e5), 5).toPlainString();
    }

    private void element(String name, String text) throws XMLStreamException {
        xml.writeStartElement(name);
        xml.writeCharacters(text);
        xml.writeEndElement();
    }

    private static IOException failure(XMLStreamException e) {
        return e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
}
