using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Importing;

namespace IndexSim.Studies.Monitoring.Hosts;

/// <summary>
/// What <c>smartctl</c> or <c>nvme smart-log</c> says of a flash drive. A figure that it lacks is null.
/// </summary>
/// <param name="IsNvme">Whether it is an NVMe drive, and not a SATA one.</param>
/// <param name="Capacity">Its size.</param>
/// <param name="Worn">The share of its life that the drive thinks it has used, which may pass 1.</param>
/// <param name="BytesWritten">What it has been sent in its life.</param>
internal sealed partial record DriveWear(bool IsNvme, double? Capacity, double? Worn, double? BytesWritten)
{
    // The NVMe specification counts in thousands of 512 B.
    private const double DataUnit = 512_000;

    public static bool IsIn(SourceFile file) => DataUnits().IsMatch(file.Text) || SataHeading().IsMatch(file.Text);

    public static DriveWear Read(SourceFile file)
    {
        double? Find(Regex pattern) => pattern.Match(file.Text) is { Success: true } match ? Number(match) : null;
        if (Find(DataUnits()) is { } units)
        {
            return new DriveWear(true, Find(CapacityLine()), Find(PercentageUsed()) / 100, units * DataUnit);
        }

        Match written = SataWritten().Match(file.Text);
        double? bytes = written.Success ? Number(written) * UnitOf(written.Groups["name"].Value) : null;
        double? worn = Find(SataLifeLeft()) is <= 100 and var left ? 1 - (left / 100) : null;
        return new DriveWear(false, Find(CapacityLine()), worn, bytes);
    }

    // Digits are grouped as the machine's language has it.
    private static double Number(Match match) =>
        double.Parse(
            string.Concat(match.Groups["number"].Value.Where(char.IsAsciiDigit)),
            CultureInfo.InvariantCulture
        );

    // The unit is the vendor's choice, and smartctl puts it in the name if it knows the drive.
    private static double UnitOf(string name) =>
        name switch
        {
            _ when name.Contains("32MiB", StringComparison.Ordinal) => 32 * Size.MiB,
            _ when name.Contains("GiB", StringComparison.Ordinal) => Size.GiB,
            _ when name.Contains("MiB", StringComparison.Ordinal) => Size.MiB,
            _ when name.Contains("GB", StringComparison.Ordinal) => 1e9,
            _ => 512,
        };

    // A recent nvme-cli prints the bytes after the count, in brackets.
    [GeneratedRegex(
        @"data[ _]units[ _]written""?\s*:\s*""?(?<number>\d([\d,.'\u00A0\u202F]| \d{3}){0,30})",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex DataUnits();

    [GeneratedRegex(@"percent(age)?[ _]used""?\s*:\s*(?<number>\d{1,3})", RegexOptions.IgnoreCase)]
    private static partial Regex PercentageUsed();

    [GeneratedRegex(
        @"(User Capacity|Total NVM Capacity|Namespace 1 Size/Capacity):\s*"
            + @"(?<number>[1-9]([\d,.'\u00A0\u202F]| \d{3}){6,30})"
    )]
    private static partial Regex CapacityLine();

    [GeneratedRegex(@"ID# +ATTRIBUTE_NAME")]
    private static partial Regex SataHeading();

    [GeneratedRegex(@"^ *(241|246) (?<name>\w*Writ\w*) .* (?<number>\d{1,20}) *$", RegexOptions.Multiline)]
    private static partial Regex SataWritten();

    // The normalised value of each of these falls from 100 as the flash wears.
    [GeneratedRegex(
        @"^ *\d+ (Wear_Leveling_Count|Media_Wearout_Indicator|SSD_Life_Left|Percent_Lifetime_Remain)"
            + @" +\S+ +(?<number>\d{1,3})",
        RegexOptions.Multiline
    )]
    private static partial Regex SataLifeLeft();
}
