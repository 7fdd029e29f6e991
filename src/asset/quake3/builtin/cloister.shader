// Stone, tiles and the like have no script: an image times the lightmap is what the game gives them.

textures/sky
{
    skyParms - 384 -
    {
        map textures/clouds.tga
        tcMod scale 3 3
        tcMod scroll 0.008 0.003
    }
    {
        map textures/wisps.tga
        blendFunc add
        tcMod scale 3 5
        tcMod scroll 0.02 0.011
    }
}

textures/water
{
    cull none
    deformVertexes wave 96 sin 0 0.6 0 0.4
    {
        map textures/ripples.tga
        blendFunc GL_DST_COLOR GL_ONE
        tcMod scale 1.3 1
        tcMod turb 0 0.06 0 0.15
        tcMod scroll 0.02 0.03
    }
    {
        map textures/clouds.tga
        blendFunc blend
        alphaGen const 0.3
        tcGen environment
        tcMod turb 0 0.03 0 0.3
    }
}

textures/banner
{
    cull none
    deformVertexes wave 90 sin 0 2 0 0.45
    {
        map textures/banner.tga
        alphaFunc GE128
    }
    {
        map $lightmap
        blendFunc filter
        depthFunc equal
    }
}

textures/flame
{
    deformVertexes autosprite2
    {
        animMap 10 textures/flame0.tga textures/flame1.tga textures/flame2.tga textures/flame3.tga
        blendFunc add
        rgbGen wave inverseSawtooth 0 1 0 10
    }
    {
        animMap 10 textures/flame1.tga textures/flame2.tga textures/flame3.tga textures/flame0.tga
        blendFunc add
        rgbGen wave sawtooth 0 1 0 10
    }
}

textures/window
{
    polygonOffset
    {
        clampMap textures/rose.tga
        blendFunc blend
        rgbGen wave sin 0.92 0.08 0 0.2
        tcMod rotate 3
    }
}

textures/mist
{
    fogParms ( 0.25 0.62 0.6 ) 160
}

textures/flare
{
}
