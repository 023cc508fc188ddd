namespace IndexSim.Cli;

/// <summary>The four amplifications side by side, and what the written bytes were for.</summary>
internal static class AmplificationSection
{
    public static IEnumerable<Block> Of(Cast cast)
    {
        Indicator[] indicators =
        [
            .. new[] { Indicator.ReadAmp, Indicator.WriteAmp, Indicator.SpaceAmp, Indicator.CacheAmp }.Where(
                indicator => cast.Drawn.Any(result => result[indicator.Metric] is not null)
            ),
        ];
        RowSeries[] causes =
        [
            .. cast
                .Drawn.SelectMany(result => result.WrittenByCause())
                .Where(cause => cause.Value > 0)
                .Select(cause => cause.Key)
                .Distinct()
                .Select(cause => new RowSeries(
                    cause,
                    Dimension.Bytes,
                    [.. cast.Drawn.Select(result => (double?)result.WrittenByCause().GetValueOrDefault(cause))]
                )),
        ];
        List<Block> blocks = [.. cast.Omissions];
        if (indicators.Length > 0)
        {
            blocks.Add(
                new Paragraph(
                    "Each is in bytes per key and value byte, and less is better: "
                        + "read past the cache, written to data files, kept on the device, "
                        + "and held in memory so that a get reads storage at most once."
                )
            );
            blocks.Add(Panels(cast, "Amplification (less is better)", indicators));
        }

        if (causes.Length > 0)
        {
            blocks.Add(
                RowChart.Stacked(
                    "Bytes written, by cause",
                    "Written per operation",
                    [.. cast.Drawn.Select(cast.Label)],
                    causes
                )
            );
        }

        return blocks;
    }

    public static Chart Panels(Cast cast, string title, IEnumerable<Indicator> indicators) =>
        RowChart.Panels(
            title,
            [.. cast.Drawn.Select(cast.Label)],
            [
                .. indicators.Select(indicator => new RowSeries(
                    indicator.Name,
                    indicator.Dimension,
                    [.. cast.Drawn.Select(result => result[indicator.Metric])]
                )),
            ]
        );
}
