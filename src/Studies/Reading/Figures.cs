using System.Globalization;

namespace IndexSim.Studies.Reading;

/// <summary>Rounds the figures that are written into a scenario, so that it can be read.</summary>
internal static class Figures
{
    /// <summary>To four digits, which is finer than anything that is measured here.</summary>
    public static double Round(double figure) =>
        double.Parse(figure.ToString("G4", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture);

    public static double? Round(double? figure) => figure is { } known ? Round(known) : null;
}
