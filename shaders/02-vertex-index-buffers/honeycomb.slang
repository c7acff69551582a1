struct Vertex
{
    [[vk::location(0)]] float3 position;
    [[vk::location(1)]] float3 color;
};

struct Varyings
{
    float4 position : SV_Position;
    float3 color;
};

[shader("vertex")]
Varyings vertexMain(
    Vertex vertex,
    [[vk::location(2)]] float2 center,
    [[vk::location(3)]] float scale)
{
    Varyings output;
    output.position = float4(vertex.position.xy * scale + center, 0.0, 1.0);
    output.color = vertex.color;
    return output;
}

[shader("fragment")]
float4 fragmentMain(Varyings input) : SV_Target
{
    return float4(input.color, 1.0);
}
