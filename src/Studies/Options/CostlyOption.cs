using System.Globalization;

namespace IndexSim.Studies.Options;

/// <summary>An option that changes what the real engine costs, and that the model has no mechanism for.</summary>
/// <param name="Name">The option.</param>
/// <param name="IsInEffect">Whether a value departs from what the model does. Any other value is harmless.</param>
/// <param name="Instead">What the model does, as a clause.</param>
/// <param name="Spoils">The figures that are wrong on that account.</param>
internal sealed record CostlyOption(string Name, Func<string, bool> IsInEffect, string Instead, string Spoils)
{
    /// <summary>Whether the value is anything but one of the ways in which engines say "none".</summary>
    public static bool IsOn(string value) =>
        Number(value) is { } number
            ? number != 0
            : IsNot("", "off", "of", "false", "f", "no", "n", "none", "nullptr", "(nil)", "kNoCompression")(value);

    public static Func<string, bool> IsNot(params string[] harmless) =>
        value => !harmless.Contains(value, StringComparer.OrdinalIgnoreCase);

    public static Func<string, bool> IsAbove(double most) => value => Number(value) > most;

    public static double? Number(string value) =>
        double.TryParse(value, NumberStyles.Float, CultureInfo.InvariantCulture, out double number) ? number : null;
}
