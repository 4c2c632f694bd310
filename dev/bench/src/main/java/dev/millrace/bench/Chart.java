package dev.millrace.bench;

import java.util.List;

/** Millrace's rates as multiples of the others', in SVG. */
final class Chart {
    private static final int WIDTH = 920;
    private static final int LABELS = 500;
    private static final int LONGEST_BAR = 360;
    private static final int TOP = 44;
    private static final int LINE = 24;

    private static final String FRAME = """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
            font-family="sans-serif" font-size="13" fill="#1f2328">
            <rect width="100%%" height="100%%" fill="#fff"/>
            <text x="12" y="24" font-weight="bold">Millrace's rate as a multiple of the other's; the line is 1x</text>
            %3$s<path d="M%4$.1f %5$dV%6$d" stroke="#1f2328" stroke-dasharray="3"/>
            </svg>
            """;
    private static final String BAR = """
            <g transform="translate(%d %d)"><text x="-8" y="13" text-anchor="end">%s</text>\
            <rect width="%.1f" height="17" fill="#54aeff"/><text x="%.1f" y="13">%s</text></g>
            """;

    private Chart() {}

    static String draw(List<Report.Ratio> all) {
        List<Report.Ratio> ratios = all.stream()
                .filter(ratio -> !ratio.against().startsWith(Contender.MILLRACE.source()))
                .toList();
        double unit =
                LONGEST_BAR / ratios.stream().mapToDouble(Report.Ratio::rate).reduce(1, Math::max);
        StringBuilder bars = new StringBuilder();
        int top = TOP;
        for (Report.Ratio ratio : ratios) {
            double length = unit * ratio.rate();
            bars.append(Report.format(
                    BAR, LABELS, top, label(ratio), length, Math.max(length, unit) + 6, Report.times(ratio.rate())));
            top += LINE;
        }
        return Report.format(FRAME, WIDTH, top + 8, bars, LABELS + unit, TOP - 4, top);
    }

    private static String label(Report.Ratio ratio) {
        String variant = ratio.who().replaceFirst("^" + Contender.MILLRACE.source(), "");
        return (ratio.work() + variant + ", against " + ratio.against())
                .replace("&", "&amp;")
                .replace("<", "&lt;");
    }
}
